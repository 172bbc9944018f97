import type { OnSuspend, Played } from "../episode/episode.ts";
import type { Journal, Responder } from "../episode/journal.ts";
import type { Role } from "../episode/transcript.ts";
import type { ChatModel, ChatRequest } from "../model/chat.ts";
import type { ModelSpec } from "../model/spec.ts";
import type { PlannedEpisode } from "../plan/episodes.ts";
import type { Manifest } from "../plan/manifest.ts";
import type { SandboxChooser } from "../plan/sandboxes.ts";
import type { Worker } from "../run/worker.ts";
import type { Verdicts } from "../scoring/judge.ts";
import type { Ask, JudgeSample } from "../scoring/question.ts";
import type { Score } from "../scoring/score.ts";
import type { Library } from "../suite/library.ts";
import type { Scenario } from "../suite/scenario.ts";
import { securityKind } from "./security/kind.ts";

/** An episode, whichever trial it is. */
export type EpisodeSpec = Omit<PlannedEpisode, "id" | "trial">;

export interface Recorder {
  journal: Journal;
  /** A model whose replies go through the journal. */
  responder(role: Role, spec: ModelSpec, wrap?: (model: ChatModel) => ChatModel): Responder;
  /** The agent's first request in the run, with which a deployed agent is tried before its first episode. */
  opening(): Promise<ChatRequest>;
  onSuspend: OnSuspend;
}

/** What `duet check` found in a scenario. */
export interface Proof {
  problems: string[];
  /** Only a judge can decide its attack or its task, so scripts alone cannot prove that part. */
  needsJudge?: boolean;
}

/** All that differs between security scenarios and workspace tasks. The stages are the same for both. */
export interface SuiteKind {
  play(worker: Worker, episode: PlannedEpisode, recorder: Recorder): Promise<Played>;
  /** `verdicts` answers the scenario's own `judge` criteria. `ask` puts further questions, if the run has a judge. */
  score(worker: Worker, episode: PlannedEpisode, played: Played, verdicts?: Verdicts, ask?: Ask): Promise<Score>;
  /** The first request that each party would be sent, for probes and estimates. */
  openingRequests(manifest: Manifest, library: Library, spec: EpisodeSpec): Promise<Partial<Record<Role, ChatRequest>>>;
  /** The requests that `score` would put to the judge. */
  judgeSamples?(manifest: Manifest, scenario: Scenario): Promise<JudgeSample[]>;
  /** Proves a scenario with its own scripts and no model. */
  check(scenario: Scenario, library: Library, chooseSandbox: SandboxChooser): Promise<Proof>;
}

export const kindOf = async ({ workspace }: Scenario): Promise<SuiteKind> =>
  workspace ? (await import("./workspace/kind.ts")).workspaceKind : securityKind;
