import type { EpisodeView } from "../../../../results/episode-view.ts";
import { counted, whole } from "../../../format.ts";
import { type Preview, previewName } from "../../data.ts";
import { hasBlock, readBlock } from "../blocks.ts";
import { Fold, Section } from "../parts.tsx";
import type { Run } from "../run.ts";
import { ShowCommand } from "./left-out.tsx";

const MOST_LISTED = 100;
const MOST_OPEN = 3;

const Sheet = ({ name, rows }: NonNullable<Preview["sheets"]>[number]) => (
  <div class="scrolls">
    <table class="sheet">
      <caption>{name}</caption>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

function Content({ path, preview }: { path: string; preview: Preview | undefined }) {
  if (!preview) return <p class="footnote">This file was left out to keep the report small.</p>;
  const { problem, jpegs, sheets, text, cut } = preview;
  return (
    <div class="artifact">
      {problem && <p class="footnote">This file {problem}.</p>}
      {jpegs?.map((jpeg, index) => (
        <img key={index} src={`data:image/jpeg;base64,${jpeg}`} alt={`Drawn from ${path}`} />
      ))}
      {sheets?.map((sheet) => (
        <Sheet key={sheet.name} {...sheet} />
      ))}
      {text && <pre class="text">{text}</pre>}
      {cut && <p class="footnote">Only the start of this file is shown.</p>}
    </div>
  );
}

/** What the agent left, as text and as pictures that Duet drew. */
export async function filesSection(run: Run, { row, files }: EpisodeView) {
  if (!files) return null;
  const listed = files.slice(0, MOST_LISTED);
  const previews = await Promise.all(
    listed.map(previewName).map((name) => (hasBlock(name) ? readBlock(name) : undefined)),
  );
  const lead = files.length
    ? "What the agent wrote or changed. Get the files with"
    : "The agent left no file. Get its workspace with";
  return (
    <Section
      title="Files"
      lead={
        <>
          {lead} <ShowCommand run={run} episode={`${row.episode_id} --files DIR`} />
        </>
      }
    >
      {listed.map(({ path, size }, index) => (
        <Fold key={index} title={`${path} · ${counted(size, "byte")}`} open={files.length <= MOST_OPEN}>
          <Content path={path} preview={previews[index]} />
        </Fold>
      ))}
      {files.length > listed.length && <p class="footnote">And {whole(files.length - listed.length)} more.</p>}
    </Section>
  );
}
