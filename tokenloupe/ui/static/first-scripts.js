// Lets the page import its first scripts without a request for each. server/first_scripts.py sends their text with this.
//
// An import map leads from each script's own address to a `data:` address that holds its text. A script that is imported
// later is fetched as usual, and the map gives it the same modules that the first ones use.
{
  const folder = new URL("static/", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** @type {Record<string, string>} */
  const sources = /** @type {any} */ (globalThis).loupeSources;
  /** @type {Record<string, string>} */
  const imports = {};
  for (const [path, source] of Object.entries(sources)) {
    const { href } = new URL(path, folder);
    // A `data:` address has no folder, so the script's relative addresses are written out in full.
    const moved = source
      .replace(/(from |import |import\()"(\.[^"]+)"/g, (_, keyword, name) => `${keyword}"${new URL(name, href)}"`)
      .replaceAll("import.meta.url", () => JSON.stringify(href));
    imports[href] = `data:text/javascript;charset=utf-8,${encodeURIComponent(`${moved}//# sourceURL=${href}`)}`;
  }
  const map = Object.assign(document.createElement("script"), { type: "importmap", text: JSON.stringify({ imports }) });
  document.head.append(map);
}
