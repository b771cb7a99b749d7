/**
 * People ask for a sort of tool, and notes name the product: "what linter do we use?", "We are on Biome". An embedder
 * does not know the newer products, so in a query the word for the sort also stands for the names of its products.
 */
import { termsOfWord } from "./terms.ts";

/** The sorts whose word, in a developer's question, means nothing else. Names that are mostly ordinary words are left out. */
const SORTS = {
  linter: "eslint tslint biome prettier oxlint flake8 pylint ruff",
  bundler: "webpack vite rollup esbuild parcel turbopack rspack",
  database: "postgres mysql mariadb sqlite mongodb oracle mssql dynamodb cassandra cockroachdb clickhouse firestore",
  orm: "prisma drizzle typeorm sequelize knex sqlalchemy hibernate",
  framework: "react vue angular svelte next.js nuxt astro ember jquery",
  runtime: "deno",
  editor: "vim neovim nvim emacs vscode zed intellij pycharm webstorm helix",
  browser: "chrome firefox safari opera",
  ci: "jenkins circleci travis github-actions gitlab-ci teamcity buildkite",
  os: "linux macos ubuntu debian fedora alpine centos nixos",
  license: "mit apache-2.0 gpl gplv3 agpl bsd mpl lgpl",
};
const OTHER_WORDS = {
  formatter: "linter",
  линтер: "linter",
  db: "database",
  ide: "editor",
  licence: "license",
} as const;

let names: Map<string, string[]> | undefined;

/** The search terms of the products that a term stands for. Most terms have none. */
export function productsOf(term: string): readonly string[] {
  const termOf = (word: string): string => termsOfWord(word)[0];
  names ??= new Map(
    [...Object.entries(SORTS), ...Object.entries(OTHER_WORDS).map(([word, sort]) => [word, SORTS[sort]])].map(
      ([word, products]) => [termOf(word), products.split(" ").map(termOf)],
    ),
  );
  return names.get(term) ?? [];
}
