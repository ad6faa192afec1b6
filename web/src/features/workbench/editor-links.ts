/** A worktree, or a file in it, as the person's own machine reaches it. */
export interface Target {
  /** `user@host`, or a name in `~/.ssh/config`. Empty if the worktree is on that machine. */
  ssh: string;
  folder: string;
  file?: string;
}

/** Nothing that a shell or an address would take for more than a name. */
export const isSshHost = (text: string) => /^(\w[\w.-]*@)?\w[\w.-]*$/.test(text);

const pathOf = ({ folder, file }: Target) => (file ? `${folder}/${file}` : folder);

const encoded = (target: Target) => pathOf(target).split('/').map(encodeURIComponent).join('/');

/** Without a line, VS Code takes a remote path for a folder. */
const likeVsCode = (scheme: string) => (target: Target) =>
  `${scheme}://${target.ssh ? `vscode-remote/ssh-remote+${target.ssh}` : 'file'}${encoded(target)}${target.file ? ':1' : ''}`;

const zed = (target: Target) => `zed://${target.ssh ? `ssh/${target.ssh}` : 'file'}${encoded(target)}`;

/** Gateway opens only projects. */
function jetBrains(target: Target): string {
  if (!target.ssh) return `idea://open?file=${encoded(target)}`;
  const [host = '', user] = target.ssh.split('@').reverse();
  const who = `host=${host}&port=22${user ? `&user=${user}` : ''}`;
  return `jetbrains-gateway://connect#type=ssh&deploy=false&${who}&projectPath=${encodeURIComponent(target.folder)}`;
}

export const EDITORS = [
  { name: 'VS Code', linkTo: likeVsCode('vscode') },
  { name: 'Cursor', linkTo: likeVsCode('cursor') },
  { name: 'Zed', linkTo: zed },
  { name: 'JetBrains', linkTo: jetBrains },
] as const;
