/** Makes any text one word of a shell command. A word cannot hold a NUL. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''").replaceAll("\0", "")}'`;
