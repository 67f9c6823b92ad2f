import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.layer.css';
import '@mantine/notifications/styles.layer.css';
import './app/global.css';
import { createRoot } from 'react-dom/client';
import { currentKey, takeKeyFromAddress } from './api/key.ts';
import { App } from './app/app.tsx';
import { preloadScreen } from './app/routes.tsx';

takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);
if (currentKey() !== null) preloadScreen(location.pathname).catch(() => {});

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
