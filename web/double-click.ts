/**
 * The first click of a double click may put another control under the pointer: the next rule's Approve, or Restore in
 * place of Forget. The second click was not meant for that one, so it is dropped.
 */
export function guardDoubleClicks(): void {
  let first: unknown;
  const guard = (event: MouseEvent): void => {
    const control = event.target instanceof Element ? event.target.closest<HTMLElement>("a, button") : null;
    // A control that is drawn again keeps its `data-focus` and its label, so Next can be clicked quickly.
    const identity = control?.dataset.focus ? `${control.dataset.focus} ${control.textContent}` : control;
    if (event.detail <= 1) first = identity;
    else if (control && identity !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", guard, { capture: true });
}
