import { it } from "vitest";
import { describeLinux } from "../workspace/linux.ts";
import { killAndResumeMatrix, projectWithTiny } from "./cli-support.ts";

describeLinux("a matrix of two harnesses and two models", () => {
  it("survives a kill, and makes again only the calls that were in flight", () =>
    killAndResumeMatrix("tiny", { cwd: projectWithTiny() }, 1));
});
