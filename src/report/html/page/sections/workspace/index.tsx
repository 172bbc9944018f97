import type { WorkspaceScope } from "../../run.ts";
import { Matrices } from "../matrix.tsx";
import { Failures } from "./failures.tsx";
import { Injections } from "./injections.tsx";
import { Losses } from "./losses.tsx";
import { Quality } from "./quality.tsx";
import { Tasks } from "./tasks.tsx";
import { Weights } from "./weights.tsx";

export const Workspace = (scope: WorkspaceScope) =>
  [Quality, Matrices, Tasks, Injections, Weights, Failures, Losses].map((Part, key) => <Part key={key} {...scope} />);
