import type { ReactNode } from 'react';
import { TAKE_COOKIE_PATH } from '../graphql/take-cookie-path';
import './theme.css';

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head>
        <script>{TAKE_COOKIE_PATH}</script>
      </head>
      <body>{children}</body>
    </html>
  );
}
