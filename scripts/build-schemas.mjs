import { mkdirSync, writeFileSync } from "node:fs";
import { importSource } from "./import-source.mjs";

/** Writes the JSON Schemas for editors into dist/schemas. */
export async function buildSchemas() {
  const { SCHEMAS } = await importSource("scripts/schemas.ts");
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(SCHEMAS))
    writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(schema)}\n`);
}
