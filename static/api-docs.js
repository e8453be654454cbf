// Swagger UI puts a link inside each operation's button, which a screen reader cannot reach.
const pathsAsText = () => ({ components: { DeepLink: ({ text }) => text } });

SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api-docs", validatorUrl: null, plugins: [pathsAsText] });
