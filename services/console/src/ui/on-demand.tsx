import { useEffect, useState, type ComponentType } from 'react';
import { Loading } from './states.tsx';

/** Like React's `lazy`, which holds a screen back for 300 ms once it has shown that it is loading. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  const preload = async () => (loaded = await load());
  function OnDemand(props: Props) {
    const [{ View, error }, setState] = useState<{ View?: ComponentType<Props>; error?: Error }>({ View: loaded });
    useEffect(() => {
      if (View) return;
      preload().then(
        (view) => setState({ View: view }),
        (cause: Error) => setState({ error: cause }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : <Loading />;
  }
  return Object.assign(OnDemand, { preload });
}
