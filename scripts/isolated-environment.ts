/** This process's environment with `home` as the store, and no setting that could lead to the person's real one. */
export function isolatedEnvironment(home: string): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:YOUR)?MEMORY_/.test(name));
  return { ...Object.fromEntries(inherited), MEMORY_HOME: home };
}
