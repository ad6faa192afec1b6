/** A board's further screens. The top bar's menu and the palette lead to each, and `Screen` shows it. */
export const VIEWS: { view: string; name: string }[] = [
  { view: 'dashboard', name: 'Dashboard' },
  { view: 'monitor', name: 'Monitor' },
  { view: 'lessons', name: 'Lessons' },
];
