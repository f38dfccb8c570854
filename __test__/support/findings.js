export const narrated = (name) => `export function ${name}(items) {
  // Loop over the items
  for (const item of items) ${name}One(item);
}
`;

export const STEPS = `export function sync(file) {
  // Step 1: Open the file
  const handle = openFile(file);

  // Step 2: Close the handle
  closeHandle(handle);
}
`;

export const LABELLED = `export function save(file) {
  // Review round 2, finding 4
  saveFile(file);
}
`;

export const withoutComments = (text) => text.replace(/^ *\/\/.*\r?\n/gm, "");
