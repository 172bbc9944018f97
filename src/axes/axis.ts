/** An axis: one thing that a run can vary. Each is a flag, a config key, a column of the rows and a way to group them. */
export interface AxisDefinition {
  /** Its heading in a table or a picker. */
  label: string;
  /** Its schema: what the flag and the config key take. Without it, they take any name. */
  values?: readonly string[];
  default?: string;
  /** The value that goes without saying, and that the others are compared with. */
  reference?: string;
  /** Whether it shapes the user or the environment, and not what is under test. A gate cannot pass if it differs. */
  changesTest: boolean;
  /** Every episode has a value, so its column is never null. */
  required?: true;
  /** Only a workspace task has a value. */
  workspaceOnly?: true;
  /** A run takes one value, and not a list. */
  single?: true;
  /** The flag's argument and help. `%s` stands for the values. */
  flag: readonly [argument: string, help: string];
  /** A value in a sentence, such as `trusting user`. */
  phrase(value: string): string | null;
  /**
   * The modes in which it has a value; a workspace task's mode is null. Such an axis is planned and contrasted with no
   * code of its own. The others have rules in `plan/settings.ts`.
   */
  appliesIn?(mode: string | null): boolean;
  /** What the plan says when values were chosen for a mode in which they do not apply. */
  unusedNote?(mode: string): string;
}
