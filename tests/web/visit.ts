import { expect } from "bun:test";
import { type Home, until } from "../support/home.ts";
import { startDashboard } from "./dashboard.ts";

export async function openPage(browser, url, options?) {
  const opened = await (await browser.newContext(options)).newPage();
  opened.setDefaultTimeout(60_000);
  await opened.goto(url);
  return opened;
}

/** What the page did that it never may: throw, break its policy, or call elsewhere. */
export function faultsOf(page, origin) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  return faults;
}

export function controlsOf(pageOf) {
  return {
    button: (name, within = pageOf()) => within.getByRole("button", { name, exact: true }),
    row: (text) => pageOf().locator(".row", { hasText: text }),
    goTo: (name) =>
      pageOf().getByRole("navigation", { name: "Pages", exact: true }).getByRole("link", { name }).click(),
    settled: () => until(async () => (await pageOf().locator("[aria-busy]").count()) === 0),
  };
}

/** A dashboard of one user's own, open in a page. */
export async function visit(browser, home: Home, options?) {
  const dashboard = await startDashboard(home);
  const page = await openPage(browser, dashboard.url, options);
  const faults = faultsOf(page, dashboard.origin);
  await page.getByRole("searchbox").waitFor();
  return {
    page,
    ...controlsOf(() => page),
    at: (fragment) => page.goto(`${dashboard.origin}/#${fragment}`),
    /** Waits until the sidebar's link to a place reads so. */
    counts: (name) => page.getByRole("link", { name, exact: true }).waitFor(),
    async [Symbol.asyncDispose]() {
      await page.context().close();
      await dashboard.stop();
      expect(faults).toEqual([]);
    },
  };
}
