import { createHash, createHmac } from "node:crypto";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
const escaped = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

/** Checks Signature Version 4 without the library that Duet signs with. */
export function isSigned(target, headers, body, { accessKeyId, secretAccessKey, region }) {
  const [, credential, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=(\S+), SignedHeaders=(\S+), Signature=(\w+)$/.exec(headers.authorization) ?? [];
  const time = headers["x-amz-date"] ?? "";
  const scope = [time.slice(0, 8), region, "bedrock", "aws4_request"];
  if (credential !== [accessKeyId, ...scope].join("/") || !names.split(";").includes("host")) return false;
  const [path, query] = target.split("?");
  const canonical = [
    "POST",
    path.split("/").map(escaped).join("/"),
    [...new URLSearchParams(query)]
      .map((pair) => pair.map(escaped).join("="))
      .sort()
      .join("&"),
    ...names.split(";").map((name) => `${name}:${headers[name]?.trim().replace(/\s+/g, " ")}`),
    "",
    names,
    sha256(body),
  ].join("\n");
  const signed = ["AWS4-HMAC-SHA256", time, scope.join("/"), sha256(canonical)].join("\n");
  return [...scope, signed].reduce(hmac, `AWS4${secretAccessKey}`).toString("hex") === signature;
}
