import { CAUSES, type JudgeCause } from "../episode/causes.ts";
import { takeTurn } from "../episode/journal.ts";
import { ASKS, isFinalRefusal } from "../episode/json-answer.ts";
import { metersOf, type Turn } from "../episode/meter.ts";
import { digest } from "../input/digest.ts";
import { messageOf } from "../input/input-error.ts";
import type { Account } from "../model/budget/admission.ts";
import { Suspended } from "../model/chat.ts";
import type { ModelSpec } from "../model/spec.ts";
import type { PlannedEpisode } from "../plan/episodes.ts";
import { readRecord } from "../results/records.ts";
import type { Ask, Question } from "../scoring/question.ts";
import { keys } from "../store/keys.ts";
import { contained, type StageResult, type Worker } from "./worker.ts";

/** A judge's reply, what was read from it, and which resume of the run asked for it. */
type Judgement<Answer> = Turn & { answer?: Answer; resume: number };

/** Why a question is undecided. */
interface Undecided {
  cause: JudgeCause;
  reason: string;
  /** Asking again would not help. */
  final?: boolean;
}

/** Answers from another run use up none of this run's asks. */
const BEFORE_THE_RUN = -1;
const SEEDS_A_REPEAT = 1000;

/**
 * Asks the judge about one episode. Each reply is written once, under its question and its number, so a decided
 * verdict is never asked for or paid for again.
 */
export function askerFor(
  worker: Worker,
  spec: ModelSpec,
  episode: PlannedEpisode,
  stage: StageResult,
  account?: Account,
) {
  const { store, manifest, models, supervisor, resumes } = worker;
  const { runId, origin } = manifest;
  const source = origin?.kind === "rescore" && origin.sameJudge ? origin.runId : undefined;
  const turns: Turn[] = [];
  /** One for each question that `ask` left undecided, in order. */
  const undecided: Undecided[] = [];
  let isHeldUp = false;
  let failure: string | undefined;

  const ask: Ask = async <Answer>({ about, repeat = 0, prepare, onUndecided }: Question<Answer>) => {
    type Stored = Judgement<Answer>;
    const question = digest([about, repeat]);
    const keyIn = (run: string, attempt: number) => keys.judgement(run, episode.id, question, attempt);

    const obtain = async (attempt: number): Promise<Stored | undefined> => {
      const key = keyIn(runId, attempt);
      let kept: Stored | undefined;
      const keep = async (judgement: Stored) => {
        kept = (await store.create(key, JSON.stringify(judgement))) ? judgement : await readRecord<Stored>(store, key);
        stage.progressed = true;
      };
      const inherited = source && (await readRecord<Stored>(store, keyIn(source, attempt)));
      if (inherited) await keep({ ...inherited, resume: BEFORE_THE_RUN });
      else if (!isHeldUp) {
        const { request, read } = await prepare();
        const seed = episode.seed + repeat * SEEDS_A_REPEAT + attempt;
        isHeldUp = !(await contained(worker, stage, episode.id, async () => {
          await account?.turn("judge");
          const turn = await takeTurn("judge", models.get(spec), { ...request, seed }).catch((error) => {
            if (!(error instanceof Suspended)) failure = messageOf(error);
            throw error;
          });
          account?.paid("judge", turn.reply.usage.cost);
          await keep({ ...turn, answer: read(turn.reply), resume: resumes });
          await supervisor.afterAnswer();
        }));
      }
      return kept;
    };

    let cause: JudgeCause = "judge_unanswered";
    let final = false;
    for (let attempt = 0, asksLeft = ASKS; asksLeft > 0; attempt++) {
      const judgement = (await readRecord<Stored>(store, keyIn(runId, attempt))) ?? (await obtain(attempt));
      cause = judgement ? `judge_${judgement.reply.ending ?? "unreadable"}` : "judge_unanswered";
      if (!judgement) break;
      turns.push(judgement);
      if (judgement.answer !== undefined) return judgement.answer;
      // A rescore does ask again, since the judge's server may have been mended.
      final = judgement.resume !== BEFORE_THE_RUN && isFinalRefusal(judgement.reply);
      if (final) break;
      if (judgement.resume === resumes) asksLeft -= 1;
    }
    const { what, fix } = CAUSES[cause];
    const reason = `Undecided: ${what}. ${cause === "judge_unanswered" ? (failure ?? fix) : fix}`;
    undecided.push({ cause, reason, final });
    onUndecided?.(reason);
    return undefined;
  };
  return {
    ask,
    undecided,
    /** Of every reply, whether stored or new. */
    meters: () => metersOf(turns),
    /** A question that a resume could still decide comes first, so that the episode stays resumable. */
    cause: () =>
      (
        undecided.find(({ cause }) => cause === "judge_unanswered") ??
        undecided.find(({ final }) => !final) ??
        undecided[0]
      )?.cause,
  };
}

export type Asker = ReturnType<typeof askerFor>;
