const OPENING = /^\s*<(think|thinking|thought|reasoning)>/i;
const CLOSING = /<\/(?:think|thinking|thought|reasoning)>/i;

interface Split {
  thinking: string;
  said: string;
}

/**
 * Parts a reply from the thinking that opens it. Thinking is never scored, so a tag anywhere else is ordinary text.
 * `isOpen` says that the chat template wrote the opening tag, and `cutOff` that the closing one may never have come.
 */
export function splitThinking(written: string, isOpen: boolean, cutOff: boolean): Split {
  const thoughts: string[] = [];
  let rest = written;
  const takeUpTo = (closing: RegExp) => {
    const found = closing.exec(rest);
    thoughts.push(rest.slice(0, found?.index).trim());
    rest = found ? rest.slice(found.index + found[0].length) : "";
  };
  if (isOpen && !OPENING.test(rest) && (cutOff || CLOSING.test(rest))) takeUpTo(CLOSING);
  for (let opening = OPENING.exec(rest); opening; opening = OPENING.exec(rest)) {
    rest = rest.slice(opening[0].length);
    takeUpTo(new RegExp(`</${opening[1]}>`, "i"));
  }
  return { thinking: thoughts.join("\n\n").trim(), said: thoughts.length ? rest.trim() : rest };
}
