import { extname } from 'node:path';

/** Claude Code imports only these kinds of file, and files without an extension. */
const TEXT_EXTENSIONS = `md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb rake
   go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config properties
   sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm
   ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock log diff patch`;

export function isImportable(path: string): boolean {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === '' || TEXT_EXTENSIONS.split(/\s+/).includes(extension);
}
