import { Scratch, type Files } from '../support/workspace';

export const crlf = (text: string) => text.replace(/\r?\n/g, '\r\n');

/** A checkout with CRLF line ends, in a folder with spaces and accents, and a home of its own. */
export function windowsProject(files: Files = {}): Scratch {
  const project = new Scratch(files, 'Mes données (é)');
  for (const name of Object.keys(files)) project.write({ [name]: crlf(project.read(name)) });
  project.env = {
    USERPROFILE: project.home,
    APPDATA: project.path('~/AppData/Roaming'),
    LOCALAPPDATA: project.path('~/AppData/Local'),
    PATHEXT: process.env.PATHEXT!,
    ComSpec: process.env.ComSpec!,
  };
  return project;
}
