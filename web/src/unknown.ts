/** An option that pybash lacks must not be ignored. */
export function refuseOthers(others: object): void {
  for (const [name, value] of Object.entries(others)) {
    if (value !== undefined && value !== false) throw new TypeError(`pybash has no option "${name}"`);
  }
}
