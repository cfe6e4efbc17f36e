project:
  type: website

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    html-math-method: mathml
    code-overflow: wrap
    grid:
      sidebar-width: 240px
      body-width: 1050px
      margin-width: 190px

website:
  title: mvsr
  search: true
  navbar:
    background: primary
    left:
      - text: Tutorial
        href: guide/tutorial.ipynb
      - text: Benchmarks
        href: guide/benchmarks.ipynb
      - text: Limits
        href: guide/limits.ipynb
  sidebar:
    style: floating
    collapse-level: 1

metadata-files: [nbdev.yml, sidebar.yml]
