/** One line of `memory doctor`. */
export interface CheckResult {
  check: string;
  ok: boolean;
  detail: string;
  /** How to mend it, when it is not ok. */
  fix?: string;
}
