/** One tool call, in the same terms whichever agent makes it. All of it is the agent's own account. */
export interface ToolUse {
  /** ACP's kind of tool: read, edit, execute and so on. */
  kind: string;
  title: string;
  /** Set for a call to an MCP server. */
  mcp: { server: string; tool: string } | null;
  /** Whether it calls one of the tools that Sluice gives a run. */
  isSluices: boolean;
  paths: string[];
  /** A shell command line, and the folder that it starts in if the agent names one. */
  command: string | null;
  cwd: string | null;
  input: unknown;
  /** The same for two calls only if they ask for the same thing. */
  fingerprint: string;
}
