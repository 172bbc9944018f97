/** What unscored episodes leave open about the figure above. */
export const Doubt = ({ lines }: { lines: string[] }) =>
  lines.length > 0 && <small class="bounds">{lines.join(": ")}</small>;
