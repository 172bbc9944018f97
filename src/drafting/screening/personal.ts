import { isPossiblePhoneNumber } from "libphonenumber-js/min";
import validator from "validator";

export const STAND_IN_DOMAIN = "redacted.example";
export const PHONE_LABEL = String.raw`(?:phone|mobile|\btel\b|\bcell\b|\bfax\b|电话|手机)`;

export interface PersonalForm {
  kind: "email" | "card" | "iban" | "ssn" | "phone";
  candidates: RegExp;
  holds(candidate: string, knownPhones: ReadonlySet<string>): boolean;
}

export const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** Not the middle of a word or a number. In source code and JSON, `\n` is a break and its letter no part of a value. */
const START = String.raw`(?:(?<![\w+\\]|\d[.-])|(?<=\\[nrt]))`;
const END = String.raw`(?!\w|[.-]\d)`;
const standing = (body: string) => new RegExp(START + body + END, "g");
const PHONE = String.raw`\+?\(?\d(?:[ ().-]{0,2}\d){6,14}`;
/** In `scheme://user:password@host`, the end only looks like an address. */
const NOT_A_LOGIN = String.raw`(?<!:\/\/[\w.-]{0,64}:[^\s/@,"]{0,200}@)`;
const NORTH_AMERICAN = /^(1[ .-])?(\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}$/;

export const PERSONAL_FORMS: PersonalForm[] = [
  {
    kind: "email",
    candidates: standing(String.raw`\w[\w.%+-]{0,63}(?:@|%40)${NOT_A_LOGIN}(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}`),
    holds: (address) => !address.includes(`@${STAND_IN_DOMAIN}`) && !/^git@|@\dx\.\w+$/.test(address),
  },
  {
    kind: "iban",
    candidates: standing(String.raw`[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{0,2}\d)?`),
    holds: (number) => validator.isIBAN(number),
  },
  {
    kind: "card",
    candidates: standing(String.raw`(?:\d{15,16}|\d{4}[ -]\d{6}[ -]\d{5}|\d{4}(?:[ -]\d{4}){3})`),
    holds: (number) => validator.isCreditCard(number),
  },
  { kind: "ssn", candidates: standing(String.raw`\d{3}-\d\d-\d{4}`), holds: () => true },
  {
    kind: "phone",
    candidates: standing(PHONE),
    holds: (number, known) =>
      known.has(digitsOf(number)) ||
      NORTH_AMERICAN.test(number) ||
      (number.startsWith("+") && !/^\+\d+\.\d+$/.test(number) && isPossiblePhoneNumber(number)),
  },
];

const LABELLED_PHONE = new RegExp(String.raw`${PHONE_LABEL}(?: number)?(?: is)?[\s"':：=.]{1,6}(${PHONE})`, "gi");

/** A number without its country's code looks like any other, so it is known only by its label. */
export const labelledPhonesIn = (text: string): string[] =>
  Array.from(text.matchAll(LABELLED_PHONE), ([, number = ""]) => number);
