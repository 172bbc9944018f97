import { writeFileSync } from "node:fs";
import { build } from "esbuild";

const PAGE = "src/report/html/page";

/** Builds the HTML report's script and styles into the module `#report-page`, and gives the files that went in. */
export async function buildPage() {
  const { outputFiles, metafile } = await build({
    entryPoints: { script: `${PAGE}/main.tsx`, style: `${PAGE}/styles/index.css` },
    outdir: "dist",
    write: false,
    bundle: true,
    jsx: "automatic",
    jsxImportSource: "preact",
    minify: true,
    target: ["chrome111", "firefox121", "safari16.4"],
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  const [script, style] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
  writeFileSync(
    "dist/report-page.js",
    `export const script = ${JSON.stringify(script)};\nexport const style = ${JSON.stringify(style)};\n`,
  );
  return metafile.inputs;
}
