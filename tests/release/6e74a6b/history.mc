[M2] (life)
#R LifeHistory
#G 3
#N A marked blinker
1 0 1 2 3
1 0 0 4 0
2 0 0 1 2
1 0 0 6 0
2 0 0 2 4
3 0 0 3 5
1 0 1 0 0
2 7 0 0 0
3 8 0 0 0
4 0 6 0 9
