"""Builds the npm package, and dist/site: that package, the playground, the docs and JupyterLite. It needs no CDN."""
