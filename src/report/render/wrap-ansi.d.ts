/** wrap-ansi 7 ships no types. */
declare module "wrap-ansi" {
  export default function wrapAnsi(text: string, columns: number, options: { hard: boolean }): string;
}
