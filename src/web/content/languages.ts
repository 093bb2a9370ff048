/** Each grammar is a file of its own, fetched when code in that language is first shown. */
export const GRAMMARS = {
  c: () => import('shiki/langs/c.mjs'),
  cpp: () => import('shiki/langs/cpp.mjs'),
  csharp: () => import('shiki/langs/csharp.mjs'),
  css: () => import('shiki/langs/css.mjs'),
  dart: () => import('shiki/langs/dart.mjs'),
  diff: () => import('shiki/langs/diff.mjs'),
  docker: () => import('shiki/langs/docker.mjs'),
  elixir: () => import('shiki/langs/elixir.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  graphql: () => import('shiki/langs/graphql.mjs'),
  haskell: () => import('shiki/langs/haskell.mjs'),
  hcl: () => import('shiki/langs/hcl.mjs'),
  html: () => import('shiki/langs/html.mjs'),
  ini: () => import('shiki/langs/ini.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  json: () => import('shiki/langs/json.mjs'),
  kotlin: () => import('shiki/langs/kotlin.mjs'),
  lua: () => import('shiki/langs/lua.mjs'),
  make: () => import('shiki/langs/make.mjs'),
  markdown: () => import('shiki/langs/markdown.mjs'),
  nix: () => import('shiki/langs/nix.mjs'),
  php: () => import('shiki/langs/php.mjs'),
  proto: () => import('shiki/langs/proto.mjs'),
  python: () => import('shiki/langs/python.mjs'),
  ruby: () => import('shiki/langs/ruby.mjs'),
  rust: () => import('shiki/langs/rust.mjs'),
  scala: () => import('shiki/langs/scala.mjs'),
  scss: () => import('shiki/langs/scss.mjs'),
  shellscript: () => import('shiki/langs/shellscript.mjs'),
  sql: () => import('shiki/langs/sql.mjs'),
  swift: () => import('shiki/langs/swift.mjs'),
  toml: () => import('shiki/langs/toml.mjs'),
  tsx: () => import('shiki/langs/tsx.mjs'),
  typescript: () => import('shiki/langs/typescript.mjs'),
  xml: () => import('shiki/langs/xml.mjs'),
  yaml: () => import('shiki/langs/yaml.mjs'),
  zig: () => import('shiki/langs/zig.mjs'),
};

type Language = keyof typeof GRAMMARS;

const OTHER_NAMES: Partial<Record<Language, string>> = {
  c: 'h',
  cpp: 'c++ cc cxx hpp',
  csharp: 'cs c#',
  diff: 'patch',
  docker: 'dockerfile',
  elixir: 'ex exs',
  go: 'golang',
  graphql: 'gql',
  haskell: 'hs',
  hcl: 'tf terraform',
  html: 'htm vue svelte astro',
  ini: 'env cfg conf properties',
  json: 'jsonc jsonl json5',
  kotlin: 'kt kts',
  make: 'makefile mk',
  markdown: 'md mdx',
  proto: 'protobuf',
  python: 'py pyi',
  ruby: 'rb gemfile',
  rust: 'rs',
  shellscript: 'sh bash zsh shell console',
  tsx: 'jsx js javascript mjs cjs',
  typescript: 'ts mts cts',
  xml: 'svg plist',
  yaml: 'yml',
};

const BY_NAME = new Map(
  (Object.keys(GRAMMARS) as Language[]).flatMap((language) =>
    [language, ...(OTHER_NAMES[language]?.split(' ') ?? [])].map((name) => [name, language] as const),
  ),
);

/** Takes the label of a code fence, or a file's path. */
export const languageOf = (name: string): Language | undefined =>
  BY_NAME.get(name.toLowerCase().replace(/^.*[./]/s, ''));
