"""The MvSR paper's grid of 176 cells, each with four single-view searches and one multi-view search.

The paper has --seeds 100.
"""

from common import grid_parser, write_table

from mvsr.grid import paper_grid

if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=1)
    parser.add_argument("--n-jobs", type=int, default=-1)
    options = parser.parse_args()
    table = paper_grid(seeds=options.seeds, folder=options.cells / "synthetic", n_jobs=options.n_jobs)
    write_table(table.drop(columns="problem"), "synthetic")
