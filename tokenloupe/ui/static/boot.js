// Runs first, inlined in the head. It finds where the app's scripts are, and imports the Playground's while Gradio starts.
//
// The page's own address does not tell: under <gradio-app> it is another site's. Gradio has by this time linked the
// app's theme from the app's root. On the app's own page, server/first_scripts.py has sent the scripts already.
{
  const holder = /** @type {HTMLElement} */ (document.getElementById("loupe-settings"));
  const { themeHash, firstScripts } = JSON.parse(holder.textContent ?? "");
  const theme = /** @type {HTMLLinkElement | null} */ (
    document.querySelector(`link[href$="/theme.css?v=${themeHash}"]`)
  );
  const folder = new URL("loupe/static/", theme?.href ?? document.baseURI).href;
  holder.dataset.static = folder;
  for (const script of "loupeSources" in globalThis ? [] : firstScripts) {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "modulepreload", href: folder + script }),
    );
  }
  import(`${folder}playground/index.js`).catch(() => {}); // The tab's own start reports a failure.
}
