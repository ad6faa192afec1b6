import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { attempt, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { clip } from '../../protocol/text.js';
import { cut } from './messages.js';
import { ancestorsOf, isInside, readSaved, repositoryOf } from './tools/paths.js';
import { defineTool, type Tool } from './tools/tool.js';

const SKILL_FOLDERS = ['.agents/skills', '.claude/skills'];
const MOST_SKILLS = 100;
const ROOM_FOR_A_FILE = 32_000;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

interface Skill {
  name: string;
  description: string;
  path: string;
  /** The project or the home folder. */
  owner: string;
}

/** What a project tells agents: its AGENTS.md files and its skills. */
export class Guidance {
  /** For the system prompt. */
  readonly sections: string[] = [];
  readonly tools: Tool[] = [];
  private readonly shown = new Set<string>();

  private constructor(private readonly cwd: string) {}

  static async load(cwd: string): Promise<Guidance> {
    const guidance = new Guidance(cwd);
    const root = repositoryOf(cwd) ?? cwd;
    const folders = ancestorsOf(cwd).filter((folder) => folder.length >= root.length);
    guidance.sections.push(...(await rulesIn(folders, root)));

    const found = (await Promise.all([root, homedir()].map(skillsOf))).flat();
    const skills = uniqBy(found, ({ name }) => name).slice(0, MOST_SKILLS);
    if (skills.length === 0) return guidance;
    const lines = skills.map(({ name, description }) => `- ${name}: ${description}`);
    guidance.sections.push(`Load a skill with the skill tool before work that it fits:\n${lines.join('\n')}`);
    guidance.tools.push(skillTool(skills));
    return guidance;
  }

  /** The rules of the folders below the working one that lead to this file, once each. */
  async newlyFor(path: string): Promise<string> {
    const folders = ancestorsOf(dirname(path)).filter((one) => one.startsWith(`${this.cwd}/`) && !this.shown.has(one));
    for (const folder of folders) this.shown.add(folder);
    return ['', ...(await rulesIn(folders, this.cwd))].join('\n\n');
  }

  /** The results that held them may have been dropped. */
  forgetShown(): void {
    this.shown.clear();
  }
}

const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);

async function fileNamed(folder: string, wanted: string): Promise<string | undefined> {
  const name = (await namesIn(folder)).sort().find((one) => one.toLowerCase() === wanted);
  return name && join(folder, name);
}

/** It is sent with nobody asked, so a link in a repository must not lead to someone's private file. */
async function textOf(path: string | undefined, owner: string): Promise<string> {
  return path && (await isInside(owner, path)) ? readSaved(path).catch(() => '') : '';
}

async function rulesIn(folders: string[], root: string): Promise<string[]> {
  const sections = folders.map(async (folder) => {
    const rules = (await textOf(await fileNamed(folder, 'agents.md'), root)).trim();
    return rules
      ? [`The project's rules, from ${join(relative(root, folder), 'AGENTS.md')}:\n${cut(rules, ROOM_FOR_A_FILE)}`]
      : [];
  });
  return (await Promise.all(sections)).flat();
}

async function skillsOf(project: string): Promise<Skill[]> {
  // A user's own skills are often links into their dotfiles.
  const owner = project === homedir() ? '/' : project;
  const skills: Skill[] = [];
  for (const folder of SKILL_FOLDERS.map((one) => join(project, one))) {
    for (const name of (await namesIn(folder)).sort().slice(0, MOST_SKILLS)) {
      const path = await fileNamed(join(folder, name), 'skill.md');
      const content = await textOf(path, owner);
      if (path && content) skills.push({ name, path, owner, description: await descriptionIn(content) });
    }
  }
  return skills;
}

async function descriptionIn(content: string): Promise<string> {
  const { parse } = await import('yaml');
  const front = FRONT_MATTER.exec(content)?.[1] ?? '';
  const [, parsed] = attempt(() => z.object({ description: z.string() }).parse(parse(front, { logLevel: 'error' })));
  // People often write a colon in it, which is no YAML.
  const description = parsed?.description ?? /^description:(.*)$/im.exec(front)?.[1] ?? '';
  return clip(description.replace(/\s+/g, ' ').trim(), 500);
}

const skillTool = (skills: Skill[]) =>
  defineTool({
    name: 'skill',
    description: "Loads a skill's instructions.",
    kind: 'read',
    readsOnly: true,
    input: z.object({ name: z.enum(skills.map(({ name }) => name)) }),
    prepare({ name }) {
      const { path = '', owner = '' } = skills.find((skill) => skill.name === name) ?? {};
      const run = async () => ({
        text: `Its other files are in ${dirname(path)}.\n\n${(await textOf(path, owner)).replace(FRONT_MATTER, '').trim()}`,
      });
      return { title: `Load the skill ${name}`, asks: false, run };
    },
  });
