// Renders the API reference with Swagger UI.

const container = document.getElementById("reference");
// validatorUrl: null disables the validator badge, which is loaded from an external site.
// The syntax highlighter sets low-contrast colours in inline styles.
SwaggerUIBundle({
  domNode: container,
  url: container.dataset.spec,
  validatorUrl: null,
  syntaxHighlight: false,
});
