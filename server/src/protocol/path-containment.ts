/** Whether `path` is `folder` or lies under it. It compares text, so resolve `..` and links in both first. */
export const isWithin = ({ path, folder }: { path: string; folder: string }) =>
  folder === '/' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));
