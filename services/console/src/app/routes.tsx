// Every view's address. A screen's code is loaded when it is first shown.
import { useEffect } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { cache } from '../api/cache.ts';
import { jobQuery } from '../api/jobs.ts';
import { Jobs } from '../jobs/jobs.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Screen } from '../ui/screen.tsx';
import { NothingHere } from '../ui/states.tsx';
import { ErrorBoundary } from './error-boundary.tsx';

const NewCrawl = onDemand(async () => (await import('../new-crawl/new-crawl.tsx')).NewCrawl);
const Job = onDemand(async () => (await import('../job/job.tsx')).Job);
const Select = onDemand(async () => (await import('../select/select.tsx')).Select);
const Schedules = onDemand(async () => (await import('../schedules/schedules.tsx')).Schedules);
const Schedule = onDemand(async () => (await import('../schedules/schedule.tsx')).Schedule);
const System = onDemand(async () => (await import('../system/system.tsx')).System);

/** Asks for a screen's code and its job while the key is still being checked. The screen reports what fails. */
export async function preloadScreen(path: string): Promise<void> {
  const [, section, name, tab] = path.split('/');
  if (section === 'jobs' && name) {
    void cache.prefetchQuery(jobQuery(decodeURIComponent(name)));
    await (tab === 'select' ? Select : Job).preload();
  } else if (section === 'schedules') await (name ? Schedule : Schedules).preload();
  else if (section === 'new') await NewCrawl.preload();
  else if (section === 'system') await System.preload();
}

export function Routes() {
  const [path] = useLocation();
  useEffect(() => {
    scrollTo(0, 0);
  }, [path]);
  return (
    <ErrorBoundary key={path.split('/', 3).join('/')}>
      <Switch>
        <Route path="/">
          <Redirect to="/jobs" replace />
        </Route>
        <Route path="/jobs" component={Jobs} />
        <Route path="/jobs/:id/select">{({ id }) => <Select id={id} />}</Route>
        <Route path="/jobs/:id/:tab?">{({ id, tab }) => <Job id={id} tab={tab} />}</Route>
        <Route path="/new" component={NewCrawl} />
        <Route path="/schedules" component={Schedules} />
        <Route path="/schedules/:name">{({ name }) => <Schedule name={name} />}</Route>
        <Route path="/system/:tab?">{({ tab }) => <System tab={tab} />}</Route>
        <Route>
          <Screen title="Not found">
            <NothingHere />
          </Screen>
        </Route>
      </Switch>
    </ErrorBoundary>
  );
}
