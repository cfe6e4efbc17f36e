"""The MvSR paper's grid of 176 cells, each with four single-view searches and one multi-view search.

The paper has --seeds 100. The stored rows of other engines and seeds are kept, so the table can be made in parts.
"""

from common import grid_parser, write_table

from mvsr.grid import paper_grid

if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--engines", nargs="+", default=["native", "operon"])
    parser.add_argument("--n-jobs", type=int, default=-1)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    table = paper_grid(options.engines, seeds=seeds, folder=options.cells / "synthetic", n_jobs=options.n_jobs)
    write_table(table.drop(columns="problem"), "synthetic", ["method", "seed"])
