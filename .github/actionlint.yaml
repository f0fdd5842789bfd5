paths:
  .github/workflows/review-private.yml:
    # actionlint 1.7.12 does not know "uses: $/".
    ignore: ['specifying action "\$/.+" in invalid format']
