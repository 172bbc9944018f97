import { type ComponentChild, render } from "preact";
import { Labels } from "../../labels.ts";
import { readBlock } from "./blocks.ts";
import { episodeView } from "./episodes/episode.tsx";
import { listView } from "./episodes/list.tsx";
import { currentRoute, link, rememberPosition, restorePosition } from "./route.ts";
import type { Run } from "./run.ts";
import { Summary } from "./summary.tsx";

const root = document.body.appendChild(document.createElement("div"));

const Frame = ({ run, view, children }: { run: Run; view: string; children: ComponentChild }) => (
  <>
    <header class="masthead">
      <p>
        <b class="brand">Duet</b> Run {run.report.run_id}
      </p>
      <nav aria-label="Views">
        <a href={link("summary")} aria-current={!view.startsWith("episode") && "page"}>
          Summary
        </a>
        <a href={link("episodes")} aria-current={view === "episodes" && "page"}>
          Episodes
        </a>
      </nav>
    </header>
    <main>{children}</main>
  </>
);

async function start(): Promise<void> {
  const overview = await readBlock("overview");
  const run: Run = { ...overview, labels: Labels.of(overview.report.groups) };
  let shown: string | undefined;
  const show = async () => {
    const address = location.hash;
    const { view, query } = currentRoute();
    const load = view === "episode" ? episodeView : view === "episodes" ? listView : undefined;
    const content = load ? await load(run, query) : <Summary run={run} query={query} />;
    if (address !== location.hash) return;
    render(
      <Frame run={run} view={view}>
        {content}
      </Frame>,
      root,
    );
    // Choosing a setting changes the summary under the reader, who stays where they are.
    restorePosition(shown !== undefined && (load !== undefined || shown.startsWith("episode")));
    shown = view;
  };
  history.scrollRestoration = "manual";
  addEventListener("click", rememberPosition);
  addEventListener("hashchange", () => show().catch(fail));
  await show();
}

function fail(error: unknown): void {
  render(<p class="notice">This report cannot be shown ({String(error)}). Write it again with duet report.</p>, root);
}

start().catch(fail);
