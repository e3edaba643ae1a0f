// The pages' entry point: the frame, and which page goes in it.
import { type JSX, render } from "preact";
import { JobPage } from "./job/job-page.js";
import { ListPage } from "./list/list-page.js";
import { linkTo, useRoute } from "./route.js";

function App(): JSX.Element {
  const route = useRoute();
  const [section, jobId] = route.path;
  return (
    <>
      <header class="masthead">
        <nav aria-label="Site">
          <a class="brand" href={linkTo([])} aria-label="howdah: all jobs">
            <img src="icon.svg" alt="" width="26" height="26" />
            howdah
          </a>
          <a href={linkTo([])}>Jobs</a>
        </nav>
      </header>
      <main>
        {section === "jobs" && jobId ? <JobPage key={jobId} jobId={jobId} route={route} /> : <ListPage route={route} />}
      </main>
    </>
  );
}

render(<App />, document.body);
