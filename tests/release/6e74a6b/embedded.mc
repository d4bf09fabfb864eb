[M2] (life)
#C life-rule @RULE Slide
#C life-rule @TABLE
#C life-rule n_states:3
#C life-rule neighborhood:oneDimensional
#C life-rule symmetries:none
#C life-rule var moving={1,2}
#C life-rule 0,moving,0,moving
#C life-rule moving,0,0,0
#C life-rule @COLORS
#C life-rule 1 255 0 0
#C life-rule 2 0 0 255
#R Slide
#G 5
1 0 0 0 1
2 0 0 1 0
3 0 0 0 2
1 0 0 2 0
2 0 0 4 0
3 0 0 5 0
4 0 0 3 6
5 0 7 0 0
