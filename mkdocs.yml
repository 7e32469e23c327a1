site_name: pybash
theme:
  name: readthedocs
  highlightjs: false # it would come from a CDN
use_directory_urls: false
extra_javascript:
  - ../pybash-demo.js # the docs are built into a folder of the demo site; this makes each bash block a demo
validation:
  links:
    not_found: info # tests/test_docs.py checks links, some of which lead out of docs/
