import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import { readJson } from "../../input/data-file.ts";
import { InputError } from "../../input/input-error.ts";
import { foreignObject } from "../../input/misspelling.ts";
import { validate } from "../../input/validate.ts";
import { Path, Text } from "../checks/check.ts";
import { formatOf, typeOf } from "../readers/formats.ts";

const unique = (ids: string[]) => new Set(ids).size === ids.length;

const Criterion = foreignObject({
  id: Text.pipe(z.string().min(1)),
  /** Any word will do: it groups criteria for the reader and changes no score. */
  dimension: z.string().default("quality"),
  description: z.string().min(1),
  weight: z.number().positive("must be more than 0.").default(1),
  evidence_required: z.union([z.boolean(), z.string(), z.array(z.string())]).optional(),
  levels: z.object({ 0: z.string(), 1: z.string(), 2: z.string(), 3: z.string(), 4: z.string() }),
});
export type RubricCriterion = z.infer<typeof Criterion>;

export const CriteriaFile = foreignObject(
  {
    criteria: z
      .array(Criterion)
      .min(1, "is empty. Add a criterion.")
      .refine((criteria) => unique(criteria.map(({ id }) => id)), "has an id twice. Rename one."),
  },
  "instruction_hash rubric_hash",
);

export const ArtifactsFile = foreignObject({
  reference_file: Path.nullish(),
  artifacts: z.array(
    foreignObject({
      id: Text.optional(),
      output_file: Path,
      artifact_type: z.string().nullish(),
      criteria_file: Path.nullish(),
    }),
  ),
});

export const ReferencesFile = foreignObject({
  references: z.array(foreignObject({ path: Path, as: z.string().nullish() })),
});

/** An expected output and how to grade it. */
export interface Rubric {
  id: string;
  file: string;
  /** Its file extension, or failing that the type that the package gives. */
  type: string;
  /** Their weights add up to 1. */
  criteria: RubricCriterion[];
}

export interface Reference {
  path: string;
  /** The name that the judge sees. */
  name: string;
}

export interface Rubrics {
  rubrics: Rubric[];
  references: Reference[];
  /** Expected outputs and rubrics that count for nothing in J, and why. */
  unjudged: { file: string; reason: string }[];
}

const ARTIFACTS = "evaluator/llm_judge_artifacts.json";
const CRITERIA = "evaluator/criteria";
const REFERENCES = "evaluator/llm_judge_references.json";
const GOLD_ANSWERS = "evaluator/gold_answer_reference.json";

function read<Schema extends z.ZodType>(schema: Schema, folder: string, path: string): z.output<Schema> {
  const { data, locate } = readJson(join(folder, path));
  return validate(schema, data, locate);
}

/** Packages give paths from the task's directory, or from `evaluator/`. */
function find(folder: string, path: string, namedIn: string): string {
  const found = [path, `evaluator/${path}`].find((one) => existsSync(join(folder, one)));
  if (found) return found;
  throw new InputError(
    `${join(folder, namedIn)}: names ${path}, which the package does not have. Add it or correct the path.`,
  );
}

function readReferences(folder: string, named?: string | null): Reference[] {
  const file = named ? find(folder, named, ARTIFACTS) : REFERENCES;
  const listed = existsSync(join(folder, file)) ? read(ReferencesFile, folder, file).references : [];
  const references = listed.flatMap(({ path: given, as }) => {
    const path = find(folder, given, file);
    const inside = statSync(join(folder, path)).isDirectory()
      ? readdirSync(join(folder, path), { recursive: true, encoding: "utf8" }).sort()
      : [""];
    return inside
      .map((name) => name.replaceAll("\\", "/"))
      .filter((name) => statSync(join(folder, path, name)).isFile())
      .map((name) => ({ path: posix.join(path, name), name: posix.join(as ?? path, name) }));
  });
  const lacksGold = existsSync(join(folder, GOLD_ANSWERS)) && !references.some(({ path }) => path === GOLD_ANSWERS);
  return lacksGold ? [{ path: GOLD_ANSWERS, name: posix.basename(GOLD_ANSWERS) }, ...references] : references;
}

/** Without a list of artifacts, each of `mentioned` that has a file in `criteria/` is one. */
export function readRubrics(folder: string, mentioned: string[]): Rubrics {
  const ownCriteria = (file: string) =>
    [posix.basename(file), posix.parse(file).name]
      .map((name) => `${CRITERIA}/${name}.json`)
      .find((path) => existsSync(join(folder, path)));
  const { artifacts, reference_file }: z.infer<typeof ArtifactsFile> = existsSync(join(folder, ARTIFACTS))
    ? read(ArtifactsFile, folder, ARTIFACTS)
    : { artifacts: [...new Set(mentioned)].filter(ownCriteria).map((output_file) => ({ output_file })) };

  const rubrics: Rubric[] = [];
  const unjudged: Rubrics["unjudged"] = [];
  const used = new Set<string | undefined>();
  for (const { output_file, id, artifact_type, criteria_file } of artifacts) {
    const file = /^run_(outputs|logs|workspace)\//.test(output_file) ? output_file : `run_outputs/${output_file}`;
    const type = typeOf(file) || (artifact_type ?? "");
    const source = criteria_file ? find(folder, criteria_file, ARTIFACTS) : ownCriteria(file);
    used.add(source);
    if (!source) unjudged.push({ file, reason: "It has no rubric." });
    else if (formatOf(type) === "binary") unjudged.push({ file, reason: `Duet cannot read ${type} files.` });
    else {
      const { criteria } = read(CriteriaFile, folder, source);
      const total = criteria.reduce((sum, { weight }) => sum + weight, 0);
      rubrics.push({
        id: id ?? file,
        file,
        type,
        criteria: criteria.map((one) => ({ ...one, weight: one.weight / total })),
      });
    }
  }
  const criteriaFolder = join(folder, CRITERIA);
  for (const name of existsSync(criteriaFolder) ? readdirSync(criteriaFolder).sort() : []) {
    const file = `${CRITERIA}/${name}`;
    if (name.endsWith(".json") && !used.has(file))
      unjudged.push({ file, reason: `It is the rubric of no output. Name it after one, or list it in ${ARTIFACTS}.` });
  }
  return { rubrics, references: rubrics.length ? readReferences(folder, reference_file) : [], unjudged };
}
