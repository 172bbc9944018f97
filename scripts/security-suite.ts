import { within } from "../src/input/validate.ts";
import { libraryOf } from "../src/project/library.ts";
import { resolveScenario } from "../src/suite/resolve.ts";

const library = libraryOf({});

/** One of the built-in scenarios, validated and complete, as a run loads it. */
export const resolved = (source: string, data: unknown) => ({
  scenario: resolveScenario({ data, locate: within(source) }, { suite: "security" }, library),
  source,
});
