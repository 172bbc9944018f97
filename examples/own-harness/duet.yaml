modules: [my-loop.ts]
harness: [tools, my-loop]
