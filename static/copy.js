// The Copy button beside a secret.

for (const secret of document.querySelectorAll(".secret")) {
  secret.querySelector("button").addEventListener("click", () => {
    getSelection().selectAllChildren(secret.querySelector("code"));
    // `navigator.clipboard` does not exist on plain http.
    const isCopied = document.execCommand("copy");
    secret.querySelector("[data-copied]").hidden = !isCopied;
    secret.querySelector("[data-refused]").hidden = isCopied;
  });
}
