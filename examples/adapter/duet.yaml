harnesses:
  my-adapter:
    type: adapter
    command: [node, adapter.mjs]
suite: workspace
harness: [json-action, my-adapter]
