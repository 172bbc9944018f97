export { loadProject, type Project } from "../src/project/project.ts";
export { Duet, type DuetProps } from "./duet.ts";
export { DuetStack } from "./stack.ts";
