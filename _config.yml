title: Missing Data
author: the imputelab authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, README.md, src, tests]

execute:
  # Only inline execution lets the prose quote results with the {eval} role.
  execute_notebooks: inline
  timeout: 300
  # A Python warning would be printed into the page: fail the build instead.
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: true

latex:
  # It would turn figure numbering back on.
  use_jupyterbook_latex: false

sphinx:
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon]
  local_extensions:
    chapter: book/_ext
  config:
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    default_role: code
    html_static_path: [book/_static]
    html_css_files: [chapter.css]
    html_js_files: [chapter.js]
    html_context: {default_mode: auto}
    html_favicon: book/_static/favicon.svg
    # A formula is not a control, so the Tab key passes over it.
    mathjax3_config: {options: {menuOptions: {settings: {inTabOrder: false}}}}
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_eval_name_regex: ".+"
    nb_execution_show_tb: true
    nb_merge_streams: true
    # Docstrings describe types in words, which are not links.
    nitpick_ignore_regex: [["py:.*", ".*"]]
    # Figure 8.61 and Table 8.12 keep their own numbers.
    numfig: false
